def test_carving_a_vase_by_hand(in_window):
    in_window("lathe")


def test_checking_a_print(in_window):
    in_window("printing")
