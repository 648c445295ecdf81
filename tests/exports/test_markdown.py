def test_the_chronicle_has_sessions_scenes_and_stories(campaign):
    campaign("init a.campaign")
    campaign("run -", "session start Ebb\nscene start Docks\nnote -- Gulls *cry*.")
    text = campaign("export markdown").out
    assert "## Session 1: Ebb" in text
    assert "### Scene 1: Docks\n\n- **#2**" in text
    assert "  > Gulls \\*cry\\*.\n" in text
