from eventmine.ui.frame import enter

visit = enter()
