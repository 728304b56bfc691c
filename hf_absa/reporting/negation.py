"""Opinion words as the report shows them: with the negation that the model's span left out."""

import re

_REACH = 64  # Characters before an opinion in which its negation is sought.
_NT = r"\s?n\s?['’`´]?t"
_NOT_BE = rf"(?:is|was|are|were|ai){_NT}"
_NEGATOR = (
    rf"(?:not|never|no|none|nothing|neither|nor|cannot|without|hardly|barely|scarcely|rarely|seldom|zero|{_NOT_BE}"
    rf"|(?:do|does|did|ca|could|wo|would|should|has|have|had){_NT}|n['’]t"
    r"|far\s+from|less\s+than|anything\s+but|unable\s+to|fail(?:s|ed)?\s+to|lack(?:s|ed|ing)?(?:\s+of|\s+in)?)"
)
_AUXILIARY = r"(?:do|does|did|can|could|will|would|should|has|have|had)"
# Words that a negation reaches across. "Not only good" and "not just good" are praise.
_FILLER = (
    r"(?:very|so|too|that|as|all|at|quite|even|ever|always|much|more|most|many|any|longer|super|such|a|an|the|my|of"
    r"|to|be|been|being|is|was|are|were|have|had|get|got|stay|seem(?:s|ed)?|look(?:s|ed)?|feel|felt|taste[sd]?"
    r"|sound|smell|work(?:s|ed)?|fit|come|last|hold|it|real|major|big|near|(?!only|simply|merely)\w+ly)"
)
_BELIEF = r"(?:think|thought|say|call|find|found|consider|believe|describe)"
_BREAK = r"(?:but|and|so|yet|because|though|although|however|when|while|if|since|just|only|except|enough)\b"
_PLAIN_WORD = rf"(?!{_BREAK})[\w'’-]+\s+"
_FILLERS = rf"(?:{_FILLER}\s+){{0,4}}"
_NEGATION = re.compile(
    # The first letter rules out most words quickly. "Good, if not the best" denies nothing.
    rf"\b(?=[acdfhilnrsuwz])(?<!\bif\s)(?P<negator>(?:{_AUXILIARY}\s+(?=not\b))?{_NEGATOR}"
    r"|(?:could|should)(?:\s+have|\s?['’]ve)?(?=\s+be(?:en)?\s))\s+"
    rf"(?P<far>(?:\w+ly\s+)?{_BELIEF}\s+(?:{_PLAIN_WORD}){{1,4}}"  # don't think the food was good
    rf"|(?:(?<=none\s)|(?<=neither\s))(?:{_PLAIN_WORD}){{1,4}}"  # none of the fish was fresh
    rf"|{_FILLERS}[\w-]+\s+or\s+)?"  # not fresh or tasty
    rf"{_FILLERS}[\"“*]?\Z",
    re.IGNORECASE,
)
_OPENS_WITH_NOT_BE = re.compile(rf"^(?:(?:is|was|are|were) not|{_NOT_BE}|n['’]t)(?= )")
_SPLIT_CONTRACTION = re.compile(r" (?=n't\b)|(?<=n) (?='t\b)")


def with_negation(text: str, start: int, end: int) -> tuple[int, str]:
    """Widen an opinion to take in the negation before it.

    Returns:
        Where the widened opinion starts, and its words. An ellipsis stands for a long stretch between the two.
    """
    match = _NEGATION.search(text, max(0, start - _REACH), start)
    if not match or "\n" in match[0]:
        return start, text[start:end]
    if match["far"]:
        return match.start(), f"{text[match.start() : match.start('far')]}… {text[start:end]}"
    return match.start(), text[match.start() : end]


def opinion_label(words: str) -> str:
    """Spell an opinion so that "Wasn't good" and "is not good" count together, as "not good"."""
    label = " ".join(words.lower().replace("’", "'").split())
    return _OPENS_WITH_NOT_BE.sub("not", _SPLIT_CONTRACTION.sub("", label))
