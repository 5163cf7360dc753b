"""Train stanza models that know five sentences by heart: train_tiny_stanza.py FOLDER."""

import json
import sys
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import MagicMock

import torch
from stanza.models import constituency_parser, lemmatizer, ner_tagger, parser, tagger
from stanza.models.common.pretrain import Pretrain, PretrainedWordVocab
from stanza.models.constituency import parser_training

# Each word is: form, lemma, part of speech, tag, head, label, entity tag.
TREEBANK = {
    "(S (NP (PRP He)) (VP (VBD was) (VP (VBN transferred) (PP (IN to) (NP (NN hospice))))) (. .))": """
        He he PRON PRP 3 nsubj:pass O | was be AUX VBD 3 aux:pass O | transferred transfer VERB VBN 0 root O
        | to to ADP IN 5 case O | hospice hospice NOUN NN 3 obl O | . . PUNCT . 3 punct O""",
    "(S (NP (DT The) (NN rash)) (VP (VBD was) (VP (VBN caused) (PP (IN by) (NP (NN penicillin))))) (. .))": """
        The the DET DT 2 det B-PROBLEM | rash rash NOUN NN 4 nsubj:pass E-PROBLEM | was be AUX VBD 4 aux:pass O
        | caused cause VERB VBN 0 root O | by by ADP IN 6 case O | penicillin penicillin NOUN NN 4 obl S-TREATMENT
        | . . PUNCT . 4 punct O""",
    "(S (NP (PRP She)) (VP (VBD vomited) (NP (NN yesterday))) (. .))": """
        She she PRON PRP 2 nsubj O | vomited vomit VERB VBD 0 root O | yesterday yesterday NOUN NN 2 obl:unmarked O
        | . . PUNCT . 2 punct O""",
    "(S (NP (PRP She)) (VP (VBD fainted) (SBAR (IN because) (S (NP (PRP she)) (VP (VBD bled))))) (. .))": """
        She she PRON PRP 2 nsubj O | fainted faint VERB VBD 0 root O | because because SCONJ IN 5 mark O
        | she she PRON PRP 5 nsubj O | bled bleed VERB VBD 2 advcl O | . . PUNCT . 2 punct O""",
    "(S (NP (PRP He)) (VP (VBZ is) (ADJP (JJ stable))) (. .))": """
        He he PRON PRP 3 nsubj O | is be AUX VBZ 3 cop O | stable stable ADJ JJ 0 root O | . . PUNCT . 3 punct O""",
}
REPEATS = 4


def write_data(folder):
    sentences = [[word.split() for word in words.split("|")] for words in TREEBANK.values()] * REPEATS
    conllu = ""
    for sentence in sentences:
        for number, (form, lemma, pos, tag, head, label, _) in enumerate(sentence, 1):
            conllu += "\t".join([str(number), form, lemma, pos, tag, "_", head, label, "_", "_"]) + "\n"
        conllu += "\n"
    (folder / "words.conllu").write_text(conllu)
    (folder / "trees.mrg").write_text("".join(f"(ROOT {tree})\n" for tree in TREEBANK) * REPEATS)
    entities = [[{"text": word[0], "ner": word[-1]} for word in sentence] for sentence in sentences]
    (folder / "entities.json").write_text(json.dumps(entities))
    vocabulary = PretrainedWordVocab(sorted({word[0].lower() for each in sentences for word in each}), lower=True)
    Pretrain(vocab=vocabulary, emb=torch.randn(len(vocabulary), 24)).save(str(folder / "pretrain.pt"))


def score_trees(results):
    """Stands in for the Java scorer with which the trainer picks its best epoch."""
    right = [float(result.gold == result.predictions[0].tree) for result in results]
    return SimpleNamespace(f1=sum(right) / len(right), treeF1=right, HasField=lambda name: False)


def train(folder):
    def run(trainer, step, data, flags):
        files = ["--train_file", str(folder / data), "--eval_file", str(folder / data), "--save_dir", str(folder)]
        vectors = [] if step == "lemma" else ["--wordvec_pretrain_file", str(folder / "pretrain.pt")]
        trainer.main([*files, *vectors, "--shorthand", "en_tiny", "--save_name", f"{step}.pt", *flags.split()])

    small = "--no_char --hidden_dim 32 --num_layers 1 --dropout 0 --word_dropout 0 --lr 0.01 --optim adam"
    biaffine = f"""{small} --lang en --deep_biaff_hidden_dim 32 --transformed_dim 24 --word_emb_dim 16 --tag_emb_dim 16
        --augment_nopunct 0 --max_steps 80 --eval_interval 80"""
    run(lemmatizer, "lemma", "words.conllu", "--dict_only")
    run(tagger, "pos", "words.conllu", f"{biaffine} --composite_deep_biaff_hidden_dim 8 --batch_size 10")
    run(parser, "depparse", "words.conllu", f"{biaffine} --batch_size 60 --no_second_optim")
    run(ner_tagger, "ner", "entities.json", f"{small} --word_emb_dim 24 --max_steps 60 --eval_interval 60")
    parser_training.EvaluateParser = MagicMock()
    parser_training.EvaluateParser.return_value.__enter__.return_value.process = score_trees
    flags = """--no_retag --no_multistage --no_checkpoint --hidden_size 32 --delta_embedding_dim 16 --optim adamw
        --learning_rate 0.01 --epochs 8 --epoch_size 40 --train_batch_size 5"""
    run(constituency_parser, "constituency", "trees.mrg", flags)


if __name__ == "__main__":
    target = Path(sys.argv[1])
    target.mkdir(parents=True)
    torch.manual_seed(0)
    write_data(target)
    train(target)
