from paraphrase.text.entities import EntityTagger


class CapitalsTagger(EntityTagger):
    """Takes every run of capitalised words for a name, so that tests of what follows need no model."""

    def _labels(self, sentences):
        return [["I-MISC" if token.text[0].isupper() else "O" for token in tokens] for tokens in sentences]
