<?xml version="1.0" encoding="UTF-8" ?>
<ClinicalNarrativeTemporalAnnotation>
<TEXT><![CDATA[A swab on 2020/2/27. Worse three sleeps later. The fever followed the rash.]]></TEXT>
<TAGS>
<EVENT id="E1" start="2" end="6" text="swab" modality="FACTUAL" polarity="POS" type="TEST" />
<EVENT id="E2" start="51" end="56" text="fever" modality="FACTUAL" polarity="POS" type="PROBLEM" />
<EVENT id="E3" start="70" end="74" text="rash" modality="FACTUAL" polarity="POS" type="PROBLEM" />
<TIMEX3 id="T1" start="10" end="19" text="2020/2/27" type="DATE" val="2020-02-27" mod="NA" />
<TIMEX3 id="T2" start="27" end="45" text="three sleeps later" type="DATE" val="2020-03-01" mod="NA" />
<TLINK id="TL1" fromID="E1" fromText="swab" toID="T1" toText="2020/2/27" type="DURING" />
<TLINK id="TL2" fromID="E2" fromText="fever" toID="E3" toText="rash" type="AFTER" />
</TAGS>
</ClinicalNarrativeTemporalAnnotation>
<?tr-engine {"document": {"date": [null, "2020-03-05"], "ward": [null, "4E"]}, "times": [{"of": ["T1", "2020/2/27"], "change": {"kind": [null, "absolute"], "source": [null, "rule stamped (ward.tr:12)"]}}, {"of": ["T2", "three sleeps later"], "change": {"kind": [null, "relative"], "anchor": [null, "previous"], "anchor_id": [null, "T1"], "anchor_source": [null, "rule story (ward.tr:35)"], "direction": [null, "after"], "direction_source": [null, "svm direction"], "source": [null, "rule onward (ward.tr:16)"]}}], "events": [{"of": ["E1", "swab"], "change": {"polarity_source": [null, "no rule applies"], "modality_source": [null, "no rule applies"], "date": [null, "2020-02-27"], "reasons": [null, ["e1 \"swab\" is dated 2020-02-27 from t1 \"2020/2/27\", the date after it in its sentence, by svm day.", "t1 \"2020/2/27\" is 2020-02-27, by rule stamped (ward.tr:12)."]], "source": [null, "rule swab (ward.tr:47)"]}}, {"of": ["E2", "fever"], "change": {"polarity_source": [null, "no rule applies"], "modality_source": [null, "no rule applies"], "source": [null, "rule ailment (ward.tr:43)"]}}, {"of": ["E3", "rash"], "change": {"polarity_source": [null, "no rule applies"], "modality_source": [null, "no rule applies"], "source": [null, "rule ailment (ward.tr:43)"]}}], "links": [{"of": ["TL1", "E1", "T1"], "change": {"confidence": [null, 0.971], "source": [null, "rule on_the_day (ward.tr:55)"]}}, {"of": ["TL2", "E2", "E3"], "change": {"confidence": [null, 0.648], "source": [null, "svm relation"]}}], "tr_engine_format": 1}?>
