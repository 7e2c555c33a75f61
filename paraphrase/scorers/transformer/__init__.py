"""The neural verdict: a LoRA adapter over an NLI cross-encoder."""
