import pytest


@pytest.fixture(autouse=True)
def no_fsync():
    """Overridden: here a commit waits for the disk, as it does for a user."""
