"""What the tools need to know about the names of campaign files and the addresses of databases."""

from .storage import NoCampaign, Replaced, campaign_files, is_address, shown_name
from .storage.addresses import without_passwords
from .storage.sqlite import MAGIC, SIDE_FILES

__all__ = [
    "MAGIC",
    "SIDE_FILES",
    "NoCampaign",
    "Replaced",
    "campaign_files",
    "is_address",
    "shown_name",
    "without_passwords",
]
