// Convert writes a SmolLM2 model's folder from Hugging Face to standard output as GGUF.
// llama.cpp's own converter is not in its conda package, and needs PyTorch.
package main

import (
	"cmp"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"log"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/leanbrowser/leanbrowser-mcp/internal/dev/gguf"
)

type config struct {
	Context   uint32  `json:"max_position_embeddings"`
	Width     uint32  `json:"hidden_size"`
	Layers    uint32  `json:"num_hidden_layers"`
	Inner     uint32  `json:"intermediate_size"`
	Heads     uint32  `json:"num_attention_heads"`
	KeyHeads  uint32  `json:"num_key_value_heads"`
	Begin     uint32  `json:"bos_token_id"`
	End       uint32  `json:"eos_token_id"`
	Epsilon   float32 `json:"rms_norm_eps"`
	RopeTheta float32 `json:"rope_theta"`
	Template  string  `json:"chat_template"`
	Model     struct {
		Vocab  map[string]int
		Merges []any
	}
	Special []struct{ ID int } `json:"added_tokens"`
}

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: convert FOLDER > MODEL.gguf")
	}
	if err := convert(os.Args[1]); err != nil {
		log.Fatal(err)
	}
}

func convert(dir string) error {
	var c config
	for _, name := range []string{"config.json", "tokenizer.json", "tokenizer_config.json"} {
		text, err := os.ReadFile(filepath.Join(dir, name))
		if err = cmp.Or(err, json.Unmarshal(text, &c)); err != nil {
			return err
		}
	}
	var m gguf.Model
	c.describe(&m)
	weights, err := os.ReadFile(filepath.Join(dir, "model.safetensors"))
	if err == nil {
		err = c.addTensors(&m, weights)
	}
	if err != nil {
		return err
	}
	return m.Write(os.Stdout)
}

func (c config) describe(m *gguf.Model) {
	const normal, control int32 = 1, 3
	tokens, types := make([]any, len(c.Model.Vocab)), make([]any, len(c.Model.Vocab))
	for token, id := range c.Model.Vocab {
		tokens[id], types[id] = token, normal
	}
	for _, token := range c.Special {
		types[token.ID] = control
	}
	keys := map[string]any{
		"general.architecture": "llama", "llama.context_length": c.Context, "llama.embedding_length": c.Width, "llama.block_count": c.Layers,
		"llama.feed_forward_length": c.Inner, "llama.attention.head_count": c.Heads, "llama.attention.head_count_kv": c.KeyHeads,
		"llama.attention.layer_norm_rms_epsilon": c.Epsilon, "llama.rope.freq_base": c.RopeTheta,
		"tokenizer.ggml.model": "gpt2", "tokenizer.ggml.pre": "smollm", "tokenizer.ggml.tokens": tokens, "tokenizer.ggml.token_type": types,
		"tokenizer.ggml.merges": c.Model.Merges, "tokenizer.ggml.bos_token_id": c.Begin, "tokenizer.ggml.eos_token_id": c.End,
		"tokenizer.ggml.add_bos_token": false, "tokenizer.chat_template": c.Template,
	}
	for _, key := range slices.Sorted(maps.Keys(keys)) {
		m.Set(key, keys[key])
	}
}

// llamaName is llama.cpp's name for a tensor.
var llamaName = strings.NewReplacer(".weight", "", "model.embed_tokens", "token_embd", "model.norm", "output_norm", "model.layers", "blk",
	"input_layernorm", "attn_norm", "post_attention_layernorm", "ffn_norm", "self_attn.q_proj", "attn_q", "self_attn.k_proj", "attn_k",
	"self_attn.v_proj", "attn_v", "self_attn.o_proj", "attn_output", "mlp.gate_proj", "ffn_gate", "mlp.up_proj", "ffn_up", "mlp.down_proj", "ffn_down").Replace

func (c config) addTensors(m *gguf.Model, file []byte) error {
	start := 8 + binary.LittleEndian.Uint64(file)
	var tensors map[string]struct {
		Dtype   string
		Shape   []int
		Offsets [2]uint64 `json:"data_offsets"`
	}
	if err := json.Unmarshal(file[8:start], &tensors); err != nil {
		return err
	}
	delete(tensors, "__metadata__")
	for _, key := range slices.Sorted(maps.Keys(tensors)) {
		t, name := tensors[key], llamaName(key)
		data := file[start+t.Offsets[0] : start+t.Offsets[1]]
		switch {
		case t.Dtype != "BF16":
			return fmt.Errorf("%s is %s, and only BF16 is converted", key, t.Dtype)
		case len(t.Shape) == 1:
			m.Tensor(name, t.Shape[0], 1, gguf.F32, widened(data))
			continue
		case strings.HasSuffix(name, "attn_q"), strings.HasSuffix(name, "attn_k"):
			data = interleaved(slices.Collect(slices.Chunk(data, 2*t.Shape[1])), int(c.Width/c.Heads))
		}
		m.Tensor(name, t.Shape[1], t.Shape[0], gguf.BF16, data)
	}
	return nil
}

// widened makes F32 of BF16, which is its upper half.
func widened(data []byte) (wide []byte) {
	for number := range slices.Chunk(data, 2) {
		wide = append(wide, 0, 0, number[0], number[1])
	}
	return wide
}

// interleaved puts side by side the rows of a head that rotate together. Hugging Face keeps them in two halves.
func interleaved(rows [][]byte, headSize int) (data []byte) {
	for head := range slices.Chunk(rows, headSize) {
		for i := range headSize / 2 {
			data = append(append(data, head[i]...), head[i+headSize/2]...)
		}
	}
	return data
}
