import pytest

from cgap.base.scales import in_order, scale_order

SCALES = [
    "Strongly disagree, Disagree, Somewhat disagree, Neither agree nor disagree, Somewhat agree, "
    "Agree, Strongly agree, Prefer not to say",
    "Disagree strongly, Neutral, Agree, Agree strongly",
    "Strongly disagree, Disagree, Neutral",
    "Extremely difficult, Somewhat difficult, Somewhat easy, Extremely easy",
    "Very unlikely, Unlikely, Likely, Very likely",
    "Not at all useful, Slightly useful, Moderately useful, Very useful, Extremely useful",
    "Never, Rarely, Sometimes, Often, Always",
    "low, medium, high",
    "1 - No trust, 2, 9, 10 - Full trust",
    "-2, -1, 0, 1.5",
    "5-17, 18-24, 100+",
]


@pytest.mark.parametrize("scale", SCALES, ids=lambda scale: scale[:30])
def test_a_scale_runs_from_low_to_high(scale):
    labels = scale.split(", ")
    assert scale_order(sorted(labels)) == scale_order(labels[::-1]) == labels


@pytest.mark.parametrize(
    "labels", [["b", "a"], ["low", "control"], ["agree"], ["very red", "blue"]]
)
def test_other_labels_are_no_scale(labels):
    assert scale_order(labels) is None
    assert in_order(labels) == sorted(labels)


def test_an_order_that_is_given_comes_first():
    assert in_order(["a", "b", "c", "d"], ["c", "x", "b"]) == ["c", "b", "a", "d"]
