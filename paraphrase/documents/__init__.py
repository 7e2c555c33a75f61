"""Long texts: their sentences, which of them correspond, and whether those say the same."""
