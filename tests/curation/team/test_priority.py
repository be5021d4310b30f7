from eventmine.curation.team.priority import WaitingText, most_instructive

KINASES = "Kinases phosphorylate their substrates during mitosis."
TUMOURS = "Tumours invade nearby vessels before metastasis."
ODD = "Quokkas browse eucalypts throughout Rottnest island."


def choice(texts, reviewed=(), doubts=None):
    candidates = [WaitingText(text, doubt) for text, doubt in zip(texts, doubts or [0] * len(texts), strict=True)]
    return most_instructive(candidates, reviewed)


def test_common_words_that_nobody_has_reviewed_come_first():
    texts = [ODD, KINASES, KINASES, TUMOURS, TUMOURS]
    assert texts[choice(texts, [KINASES])] == TUMOURS
    assert texts[choice(texts, [TUMOURS])] == KINASES


def test_of_like_texts_the_doubtful_one_comes_first_and_else_the_first():
    assert choice([KINASES] * 3, doubts=[0.1, 0.9, 0.1]) == 1
    assert choice([KINASES] * 3) == choice(["", "細胞"]) == 0


def test_neither_a_mere_title_nor_padding_wins():
    whole = f"{KINASES} {TUMOURS}"
    assert choice(["Kinases.", f"{whole} {'x ' * 900}", whole]) == 2
