def test_a_game_file_is_called_by_its_title(campaign):
    assert "with the Fifth edition rules" in campaign("init it --rules fifth").out
    campaign(
        "run -",
        "rules add forged\nrules add rest\ncharacter add Wick rules=forged\ncharacter add Mara",
    )
    assert campaign("sheet wick").out.startswith("Wick (Forged in the Dark)")
    assert "a Forged in the Dark sheet, and heal belongs to" in (campaign("heal wick 1").err)
    assert "already has a Fifth edition sheet" in campaign("set mara rules=forged").err


def test_a_title_that_starts_with_the_gets_no_second_one(campaign, tmp_path):
    (path := tmp_path / "caper.toml").write_text('name = "caper"\ntitle = "The Caper"\n[moves.go]')
    campaign("init it")
    assert "takes up the Caper rules." in campaign("run -", f'rules add "{path}"').out
