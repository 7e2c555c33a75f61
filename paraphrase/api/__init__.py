"""One module for each thing that a person does. `import paraphrase` exports these very functions."""
