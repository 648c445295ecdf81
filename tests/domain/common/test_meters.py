def test_a_meter_stops_at_its_bounds(table):
    table.play("""
        character add Mara
        meter add mara Momentum 2 min=-6 max=10
        refused meter add mara momentum 0
        refused meter add mara Luck 5 max=3
        refused meter add mara Luck 5 min=6 max=3
        meter change mara mom -20
        expect mara.meter.momentum -6
        set mara meter.momentum.max=12 meter.momentum=11
        meter change mara mom +5
        expect mara.meter.mom 12
    """)
    assert table.get("mara.meter.momentum.max") == 12
