# Speaks to the model in German. --language still chooses the answer's language.
language: Deutsch
