from hypothesis import given
from hypothesis import strategies as st

from campaign_ledger.domain.core.names import slug


@given(st.text())
def test_a_slug_is_its_own_slug(name):
    assert slug(slug(name)) == slug(name)
