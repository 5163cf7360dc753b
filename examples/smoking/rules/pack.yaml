corpus: ../notes.csv
