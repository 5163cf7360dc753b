import json


def test_a_fine_verdict_is_right_where_it_merges_to_a_coarse_label(cli, write_pack, tmp_path):
    rules = "".join(f'link {it.lower()} -> {it}\n  when between is "on"\n' for it in ("DURING", "OVERLAP", "BEGINS"))
    note = "[CT](e1 TEST) on [3/14](t1 DATE).\n-> e1 OVERLAP t1\n"

    def right(text):
        (tmp_path / "a.note").write_text(text)
        out = cli("rank", write_pack(rules), "--corpus", tmp_path, "--task", "relation", "--format", "json").out
        return {row["name"] for row in json.loads(out)["rules"] if row["correct"]}

    assert right(note) == {"overlap"}
    assert right(note + "-> label_set=coarse\n") == {"overlap", "during"}
