"""Stories that are told in order, with no header and no day of writing."""

import pytest

FILLER = "The skin was clear. The chest was quiet. The belly was soft. The gait was steady. "


@pytest.mark.parametrize(
    ("text", "words", "value"),
    [
        ("She fell on 3 May 2016. After ten days she walked. Two days later she ran.", "Two days later", "2016-05-15"),
        ("She fell in May 2016. After three months she walked. A month later she ran.", "A month later", "2016-09"),
        ("She fell on 3 May 2016. She was discharged. A week later she ran.", "A week later", "2016-XX-XX"),
        ("She fell in early May 2016. A week later she ran.", "A week later", "2016-05-XX"),
        ("She fell in December 2016. A week later she ran.", "A week later", "XXXX-XX-XX"),
        ("She fell in December 2016. A week later she ran. On December 28 she swam.", "A week later", "2016-12-XX"),
        ("A scan in 2006 showed a cyst. It was left alone. Two years later it burst.", "Two years later", "2008"),
        ("Hurt in May 2016. Seen 2 months after injury, 3 months after injury.", "3 months after", "2016-08"),
        ("A man with a history of gout in 1991 who presents this morning.", "this morning", "XXXX-XX-XXTMO"),
        ("A rash appeared on 2 April 2017. On 6 April she was admitted.", "6 April", "2017-04-06"),
        ("A man with a history of gout underwent CABG on 2 April 2017. He left on POD 5.", "POD 5", "2017-04-07"),
        (
            f"She was admitted in May 2016. Two months before admission she fell. {FILLER}Three months later she ran.",
            "Three months later",
            "2016-08",
        ),
        (
            "She was admitted on 3 May 2010. Digoxin was started on 10 March 2014. It was stopped on day 12.",
            "day 12",
            "2014-03-21",
        ),
        (
            "He had a colectomy in May 2010. He had a lobectomy in June 2011. Two years after the colectomy he died.",
            "Two years after",
            "2012",
        ),
        (
            "He was admitted in May 2010. He was readmitted in July 2010. He died six months after his first stay.",
            "six months after",
            "2010-11",
        ),
    ],
)
def test_a_report_gives_the_parts_that_it_fixes(values, text, words, value):
    assert values(text)[words] == value
