package importer

import (
	"bytes"
	"errors"
	"reflect"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf16"

	"github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/js"

	"github.com/leanbrowser/leanbrowser-mcp/internal/replay/flow/flowfile"
)

// script follows a straight list of JavaScript statements. An expression's value is a string, a float64,
// a bool, a pattern, a list, an object, a function's *js.BlockStmt, or one of the types of playwright.go.
type script struct {
	*draft
	playwright
	// source is the buffer that the tree's names are slices of, which is how they tell their place.
	source []byte
	names  map[string]any
	// statements counts those that have been read.
	statements int
}

const maxStatements = 4 * flowfile.MaxSteps

type object = map[string]any

// global is a name that the script does not define, with the members that were asked of it: test.step.
type global string

// method is a member of a value, about to be called.
type method struct {
	of   any
	name string
}

func (d *draft) readScript() {
	s := &script{draft: d, names: map[string]any{}}
	tree, err := s.parse(d.text)
	if err != nil {
		tree, err = s.parse(withoutTypes(d.text))
	}
	if syntax, ok := errors.AsType[*parse.Error](err); ok {
		for range syntax.Line - 1 {
			d.offset += strings.IndexByte(d.text[d.offset:], '\n') + 1
		}
	}
	if err != nil {
		// The parser's own words may quote a password.
		d.fail("this is not JavaScript as Playwright's codegen writes it; take out any types, and see that quotes and brackets are closed")
		return
	}
	s.run(tree.List)
	if s.dialog != nil {
		s.fail("no action follows the handler of a dialog")
	}
	// For a library script, that is how codegen writes them.
	if at := regexp.MustCompile(`(?m)^[ \t]*// await expect\(`).FindStringIndex(d.text); at != nil {
		d.offset = at[0]
		d.note("assertions in comments are left out; take the // away to keep them")
	}
}

func (s *script) parse(text string) (*js.AST, error) {
	input := parse.NewInputString(text)
	s.source = input.Bytes()
	return js.Parse(input, js.Options{})
}

// withoutTypes blanks out the TypeScript that people add to a recording first, and leaves all else in its place.
func withoutTypes(text string) string {
	blanked := []byte(text)
	for _, at := range regexp.MustCompile(`(?m)^(import\b[^;'"]*['"].*)|process\.env\.\w+(!| as string)|\b(?:const|let) \w+(: \w+) =|\(\{ ?page ?\}(: \{[^}]*\})`).FindAllStringSubmatchIndex(text, -1) {
		for group := 2; group < len(at); group += 2 {
			for i := max(0, at[group]); i < at[group+1]; i++ {
				if blanked[i] != '\n' {
					blanked[i] = ' '
				}
			}
		}
	}
	return string(blanked)
}

func (s *script) run(statements []js.IStmt) {
	for _, statement := range statements {
		if s.failure != "" {
			return
		}
		s.advance(statement)
		switch statement := statement.(type) {
		case *js.ImportStmt, *js.EmptyStmt, *js.Comment, *js.DirectivePrologueStmt:
		case *js.ExprStmt:
			s.value(statement.Value)
		case *js.ReturnStmt:
			s.value(statement.Value)
			return
		case *js.VarDecl:
			for _, each := range statement.List {
				s.bind(each.Binding, s.value(each.Default))
			}
		default:
			s.fail("a flow is a plain list of steps, and cannot take a loop, a condition or a function")
		}
	}
}

// advance moves to the next line that starts as a statement does. The tree keeps no places but those of members' names, which follow.
func (s *script) advance(statement js.IStmt) {
	var written strings.Builder
	statement.JS(&written)
	word := written.String()[:max(0, strings.IndexAny(written.String(), " .(;"))]
	at := s.offset
	for line := range strings.Lines(s.text[s.offset:]) {
		if (at > s.offset || s.statements == 0) && strings.HasPrefix(strings.TrimLeft(line, " \t"), word) {
			s.offset = at
			break
		}
		at += len(line)
	}
	if s.statements++; s.statements > maxStatements {
		s.fail("the script has over %d statements; split it", maxStatements)
	}
}

func (s *script) bind(to js.IBinding, value any) {
	switch to := to.(type) {
	case *js.Var:
		if _, isFunction := value.(*js.BlockStmt); isFunction {
			s.fail("a flow is a plain list of steps, and cannot take a function; put its lines where it is called")
		}
		s.names[string(to.Data)] = value
	case *js.BindingArray:
		values, _ := value.([]any)
		for i, each := range to.List[:min(len(to.List), len(values))] {
			s.bind(each.Binding, values[i])
		}
	}
}

func (s *script) value(expression js.IExpr) any {
	if s.failure != "" {
		return nil
	}
	switch e := expression.(type) {
	case nil:
		return nil
	case *js.LiteralExpr:
		return s.literal(*e)
	case *js.TemplateExpr:
		text := ""
		for _, part := range e.List {
			text = s.join(s.join(text, s.unescape(part.Value[1:len(part.Value)-2])), s.value(part.Expr))
		}
		return s.join(text, s.unescape(e.Tail[1:len(e.Tail)-1]))
	case *js.Var:
		return s.named(string(e.Data))
	case *js.GroupExpr:
		return s.value(e.X)
	case *js.ArrowFunc:
		return &e.Body
	case *js.FuncDecl:
		return &e.Body
	case *js.ArrayExpr:
		list := []any{}
		for _, each := range e.List {
			list = append(list, s.value(each.Value))
		}
		return list
	case *js.ObjectExpr:
		return s.object(e)
	case *js.DotExpr:
		return s.member(s.value(e.X), e.Y)
	case *js.IndexExpr:
		if s.value(e.X) == global("devices") {
			return nil
		}
	case *js.CallExpr:
		callee, arguments := s.value(e.X), []any{}
		for _, each := range e.Args.List {
			arguments = append(arguments, s.value(each.Value))
		}
		return s.call(callee, arguments)
	case *js.UnaryExpr:
		if operand := s.value(e.X); e.Op == js.AwaitToken {
			return operand
		} else if number, ok := operand.(float64); ok && e.Op == js.NegToken {
			return -number
		}
	case *js.BinaryExpr:
		if text, isText := s.value(e.X).(string); isText && e.Op == js.AddToken {
			return s.join(text, s.value(e.Y))
		}
	}
	s.fail("a flow cannot compute a value; write it out, or use process.env.NAME, which becomes a var")
	return nil
}

func (s *script) object(e *js.ObjectExpr) object {
	fields := object{}
	for _, each := range e.List {
		if each.Name == nil || each.Name.IsComputed() {
			fields["..."] = s.value(each.Value)
		} else {
			fields[strings.Trim(string(each.Name.Literal.Data), `'"`)] = s.value(each.Value)
		}
	}
	return fields
}

func (s *script) member(of any, key js.IExpr) any {
	word, _ := key.(js.LiteralExpr)
	name := string(word.Data)
	if at := int(reflect.ValueOf(word.Data).Pointer() - reflect.ValueOf(s.source).Pointer()); at >= 0 && at < len(s.text) {
		s.offset = at
	}
	switch of := of.(type) {
	case global:
		if of == "process.env" && flowfile.CheckVarName(name) == nil {
			s.note("process.env.%s is the var %[1]s; --var %[1]s takes it from the environment", name)
			return s.variable(name, secretField(name))
		}
		return of + "." + global(name)
	case object:
		return of[name]
	}
	return method{of, name}
}

func (s *script) join(text string, more any) string {
	switch more := more.(type) {
	case string:
		text += more
	case float64:
		text += strconv.FormatFloat(more, 'f', -1, 64)
	default:
		s.fail("a flow cannot compute this text; write it out, or use process.env.NAME, which becomes a var")
	}
	if len(text) > flowfile.MaxBytes {
		s.fail("the text is longer than a flow can be")
	}
	return text
}

func (s *script) literal(e js.LiteralExpr) any {
	switch e.TokenType {
	case js.StringToken:
		return s.unescape(e.Data[1 : len(e.Data)-1])
	case js.RegExpToken:
		return pattern(e.Data)
	case js.TrueToken, js.FalseToken:
		return e.TokenType == js.TrueToken
	}
	if number, err := strconv.ParseFloat(string(e.Data), 64); err == nil {
		return number
	}
	return nil
}

// unescape reads what stands between a string's quotes, which the parser leaves as it is written.
func (s *script) unescape(written []byte) string {
	if !bytes.ContainsRune(written, '\\') {
		return string(written)
	}
	return s.plain(regexp.MustCompile(`(?s)(\\u[\da-fA-F]{4})+|\\u\{[\da-fA-F]+\}|\\x[\da-fA-F]{2}|\\.`).ReplaceAllStringFunc(string(written), func(escape string) string {
		if len(escape) < 4 || !strings.ContainsRune("ux", rune(escape[1])) {
			if text, special := map[byte]string{'n': "\n", 'r': "\r", 't': "\t", 'b': "\b", 'f': "\f", 'v': "\v", '0': "\x00", '\n': ""}[escape[1]]; special {
				return text
			}
			return escape[1:]
		}
		var units []uint16
		for _, digits := range strings.FieldsFunc(escape, func(r rune) bool { return strings.ContainsRune(`\ux{}`, r) }) {
			code, _ := strconv.ParseInt(digits, 16, 32)
			if code > 0xffff {
				return string(rune(code))
			}
			units = append(units, uint16(code))
		}
		return string(utf16.Decode(units))
	}))
}
