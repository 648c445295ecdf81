import pytest
from msgspec.structs import replace

from campaign_ledger.domain.core.subjects import Subject, Subjects


@pytest.fixture
def crowd():
    subjects = Subjects()
    for who in range(1, 601):
        subjects = subjects.including(Subject(who, f"Guard {who}"))
    return subjects


def test_everyone_in_a_large_cast_is_found_by_name_and_in_order(crowd):
    assert [crowd.named(f"guard {who}").id for who in crowd] == list(range(1, 601))
    assert [each.id for each in crowd.matching("gua")] == list(crowd)


@pytest.mark.parametrize("who", [1, 300, 599])
def test_a_new_name_takes_the_place_of_the_old_in_a_large_cast(crowd, who):
    renamed = crowd.including(replace(crowd[who], name="Guard Captain"))
    assert renamed.named(f"Guard {who}") is None
    assert [each.id for each in renamed.matching("gua")] == [
        *(it for it in crowd if it != who),
        who,
    ]
    assert crowd.named(f"Guard {who}").id == who
