"""Reading other programs' files, and our own journal, into a campaign."""
