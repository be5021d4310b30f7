from eventmine.ui.editor.page import review
from eventmine.ui.frame import enter

review(enter())
