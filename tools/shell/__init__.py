"""`campaign play`: a prompt that stays open on one campaign."""
