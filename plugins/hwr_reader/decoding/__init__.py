"""From a net's frames to symbols: pooling, beam search, language models, confidences and extents."""
