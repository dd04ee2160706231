/*! Bundled with js-tokens, copyright Simon Lydell, under the MIT licence. */
import tokenise from "js-tokens";

/** One name that a script declares at its top level. */
export interface Declaration {
  name: string;
  keyword: string;
  /** Its value, as an expression. */
  value: string;
  /** Where that stands in the script. */
  start: number;
  end: number;
  isFunction: boolean;
}

export interface Outline {
  declarations: Declaration[];
  /** Where each top-level `const` stands. */
  constants: number[];
  /** The tokens of everything else, which does something when it runs. */
  rest: string;
}

interface Token {
  text: string;
  start: number;
  end: number;
  isWord: boolean;
  /** Whether it stands outside all brackets. */
  isOuter: boolean;
  /** Whether a statement may end before it with no semicolon. */
  isApart: boolean;
}

const VARIABLE = /^(const|let|var)$/;
const NEEDS_MORE = /^(const|let|var|new|typeof|void|await|delete|in|instanceof|async|class|function|extends)$/;

function tokensOf(code: string): Token[] {
  const tokens: Token[] = [];
  let [end, depth, onNewLine, isWhole] = [0, 0, false, false];
  for (const { type, value: text } of tokenise(code)) {
    end += text.length;
    if (/Comment|Space|Terminator/.test(type)) {
      onNewLine ||= /[\n\r]/.test(text);
      continue;
    }
    const [isWord, isMark] = [type === "IdentifierName", type === "Punctuator"];
    const closes = isMark ? ")]}".includes(text) : type === "TemplateTail";
    const opens = isMark ? "([{".includes(text) : type === "TemplateHead";
    if (closes) depth--;
    const isApart = isWhole && isWord && !/^in(stanceof)?$/.test(text) && (onNewLine || tokens.at(-1)?.text === "}");
    tokens.push({ text, start: end - text.length, end, isWord, isOuter: depth === 0, isApart });
    if (opens) depth++;
    isWhole = isMark ? closes || text === "++" || text === "--" : !(isWord && NEEDS_MORE.test(text));
    onNewLine = false;
  }
  return tokens;
}

const keywordOf = ([first, second]: Token[]) => (first?.text === "async" ? second : first)?.text ?? "";

function statementsOf(tokens: Token[]): Token[][] {
  const statements: Token[][] = [[]];
  for (const token of tokens) {
    const current = statements.at(-1) as Token[];
    const endsWithBody = /^(function|class)$/.test(keywordOf(current));
    if (token.isOuter && token.text === ";") statements.push([]);
    else if (token.isOuter && token.isApart && !endsWithBody) statements.push([token]);
    else current.push(token);
    if (token.isOuter && token.text === "}" && endsWithBody) statements.push([]);
  }
  return statements;
}

function declaratorsOf(tokens: Token[]): Token[][] {
  const declarators: Token[][] = [[]];
  for (const token of tokens) {
    if (token.isOuter && token.text === ",") declarators.push([]);
    else declarators.at(-1)?.push(token);
  }
  return declarators;
}

/** Splits a classic script into what it declares and what it does. It needs only brackets, so it parses no more. */
export function outline(code: string): Outline {
  const declarations: Declaration[] = [];
  const constants: number[] = [];
  const rest: Token[] = [];
  for (const statement of statementsOf(tokensOf(code))) {
    const keyword = keywordOf(statement);
    const [start = 0, end = 0] = [statement[0]?.start, statement.at(-1)?.end];
    const named = statement.find(({ isWord, text }) => isWord && !/^(async|function|class)$/.test(text));
    if ((keyword === "function" || keyword === "class") && named) {
      // With its name, a function that calls itself would stay with this version.
      const value = code.slice(start, keyword === "class" ? named.end : named.start) + code.slice(named.end, end);
      declarations.push({ name: named.text, keyword, value, start, end, isFunction: keyword === "function" });
    } else if (VARIABLE.test(keyword)) {
      if (keyword === "const") constants.push(start);
      for (const tokens of declaratorsOf(statement.slice(1))) {
        const [name, , first] = tokens;
        const [start, end] = [first?.start ?? 0, first ? (tokens.at(-1) as Token).end : 0];
        const isFunction = tokens.some(({ isOuter, text }) => isOuter && (text === "=>" || text === "function"));
        if (!name?.isWord) for (const token of tokens) rest.push(token);
        else
          declarations.push({
            name: name.text,
            keyword,
            value: code.slice(start, end) || "undefined",
            start,
            end,
            isFunction,
          });
      }
    } else for (const token of statement) rest.push(token);
  }
  return { declarations, constants, rest: rest.map(({ text }) => text).join(" ") };
}
