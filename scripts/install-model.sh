#!/bin/sh
# Makes .cache/models/NAME.gguf of a SmolLM2 model on Hugging Face, such as SmolLM2-1.7B-Instruct, at Q4_K_M.
set -eu
. scripts/lib.sh

model=.cache/models/$1
if [ ! -f "$model.gguf" ]; then
	scripts/install-llama.sh
	say "Downloading $1 from Hugging Face, and converting it into $model.gguf."
	mkdir -p "$model"
	for file in config.json tokenizer.json tokenizer_config.json model.safetensors; do
		[ -f "$model/$file" ] || curl -fsSL --remove-on-error -o "$model/$file" "${HF_ENDPOINT:-https://huggingface.co}/HuggingFaceTB/$1/resolve/main/$file"
	done
	go run ./internal/dev/gguf/convert "$model" >"$model/whole.gguf"
	.cache/llama/bin/llama-quantize "$model/whole.gguf" "$model/small.gguf" Q4_K_M >"$model/log" 2>&1 || die "llama-quantize failed; see $model/log."
	mv "$model/small.gguf" "$model.gguf"
	rm -rf "$model"
fi
