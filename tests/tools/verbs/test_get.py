def test_get(out):
    assert [out("get mara.wounds"), out("get ma.wounds --at scene:1")] == ["4\n", "1\n"]
    lines = out("get").splitlines()
    assert "table.phase intermission" in lines
    assert lines == sorted(lines)
    assert "Did you mean mara.wounds" in out("get mara.wuonds", status=2)
