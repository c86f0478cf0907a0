// Seeded random HCL, for the recorder and the fuzzer.
import { SeededRandom } from './random.js'

/**
 * `@` and a letter is a placeholder for a random expression: S string, N number, I index, B bool, L list, M map,
 * C collection, A any.
 */
const EXPRESSION_FORMS: Readonly<Record<string, readonly string[]>> = {
  S: [
    '"a${@S}-${@N}"',
    '" ${~ @A ~} b"',
    '"%{ if @B }y${@S}%{ else } n %{~ endif }"',
    '"%{ for k, v in @C }${k}${v},%{ endfor }"',
    'tm_upper(@S)',
    'tm_lower(@S)',
    'tm_title(@S)',
    'tm_strrev(@S)',
    'tm_chomp(@S)',
    'tm_trimspace(@S)',
    'tm_trim(@S, @S)',
    'tm_trimprefix(@S, @S)',
    'tm_trimsuffix(@S, @S)',
    'tm_substr(@S, @I, @I)',
    'tm_replace(@S, @S, @S)',
    'tm_replace(@S, "/(a|.b)*/", "<$1>")',
    'tm_indent(@I, @S)',
    'tm_join(@S, @L)',
    'tm_tostring(@A)',
    'tm_slug(@S)',
    'tm_format("%v|%4s", @A, @S)',
    'tm_format("%03d %.2f %g", @N, @N, @N)',
    'tm_format("%q%#v", @S, @A)',
    'tm_jsonencode(@A)',
    'tm_yamlencode(@A)',
    'tm_hclencode(@M)',
    'tm_tomlencode(@M)',
    'tm_urlencode(@S)',
    'tm_base64encode(@S)',
    'tm_md5(@S)',
    'tm_basename(@S)',
    'tm_dirname(@S)',
    'tm_cidrhost("10.0.0.0/28", @N)',
    'tm_coalesce(@S, @S)'
  ],
  N: [
    '(@N + @N)',
    '(@N - @N * @N)',
    '(@N / @N)',
    '(@N % @N)',
    '-@N',
    'tm_length(@C)',
    'tm_length(@S)',
    'tm_abs(@N)',
    'tm_ceil(@N)',
    'tm_floor(@N)',
    'tm_max(@N, @N)',
    'tm_min(@L...)',
    'tm_sum(@L)',
    'tm_index(@L, @A)',
    'tm_tonumber(@A)',
    'tm_parseint(@S, 16)'
  ],
  I: ['(@I + @I)', '(@I - 1)', 'tm_length(@L)'],
  B: [
    '(@A == @A)',
    '(@L != @L)',
    '(@N < @N)',
    '(@N >= @N)',
    '(@B && @B || @B)',
    '!@B',
    'tm_can(@A)',
    'tm_contains(@L, @A)',
    'tm_startswith(@S, @S)',
    'tm_alltrue([@B, @B])',
    'tm_anytrue(@L)',
    'tm_tobool(@A)'
  ],
  L: [
    '[@A]',
    '[@A, @A]',
    '[@S, @S, @S]',
    '[@N, @N]',
    '[@L, @L]',
    '[@M, @M]',
    '[for k, v in @C : [k, v] if @B]',
    '[for v in @C : v]',
    '(@A)[*]',
    '[@M, @M][*].a',
    'tm_tolist(@L)',
    'tm_toset(@L)',
    'tm_concat(@L, @L)',
    'tm_distinct(@L)',
    'tm_flatten(@L)',
    'tm_compact(@L)',
    'tm_sort(@L)',
    'tm_reverse(@L)',
    'tm_slice(@L, 0, @I)',
    'tm_chunklist(@L, @I)',
    'tm_keys(@M)',
    'tm_values(@M)',
    'tm_split(@S, @S)',
    'tm_range(@N, @N)',
    'tm_setunion(@L, @L)',
    'tm_setintersection(@L, @L)',
    'tm_setsubtract(@L, @L)',
    'tm_setproduct(@L, @L)',
    'tm_coalescelist(@L, @L)',
    'tm_regexall("[a-z]+", @S)',
    'tm_formatlist("%v%s", @L, @S)',
    '(@B ? @L : @L)'
  ],
  M: [
    '{ a = @A }',
    '{ a = @A, b = @A }',
    '{ (@S) = @S, c = @N }',
    '{ for k, v in @C : k => v }',
    '{ for v in @L : v => @N... }',
    'tm_merge(@M, @M)',
    'tm_tomap(@M)',
    'tm_zipmap([@S, @S], [@A, @A])',
    'tm_transpose({ a = @L, b = @L })',
    '(@B ? @M : @M)'
  ],
  A: [
    '(@B ? @A : @A)',
    'tm_try(@A, @A)',
    '(@L)[@I]',
    '(@M).a',
    'tm_lookup(@M, "a", @A)',
    'tm_element(@L, @I)',
    'tm_one(@L)',
    'tm_coalesce(@A, @A)',
    'tm_jsondecode(tm_jsonencode(@A))',
    'tm_yamldecode(tm_yamlencode(@A))'
  ]
}

const LEAVES: Readonly<Record<string, readonly string[]>> = {
  S: [
    '""',
    '"a"',
    '"b"',
    '"ab c"',
    '"1"',
    '"true"',
    '" Éa/b.c "',
    '"a\\nb\\n"',
    '"😀e\\u0301"',
    '"$${\\"<\\\\"'
  ],
  N: ['0', '1', '2', '3', '10', '(-1)', '1.1', '0.5', '2.25', '0.1', '1e3', '9007199254740993'],
  I: ['0', '1', '2', '(-2)'],
  B: ['true', 'false'],
  L: ['[]', '["a"]', '["b", "a", "b"]', '[2, 1]', '[1, "a"]'],
  M: ['{}', '{ a = 1 }', '{ a = "x", b = "y" }', '{ b = [1] }'],
  A: ['null', '"a"', '1']
}

const FRAGMENTS = [
  ...'"{}[]()=,.:?*!-<#\\\n\r\t $%~/é😀\0\ufeff\u2028',
  ...'${ %{ ~} ... => :: /* */ // <<A\n <<-A\n \nA\n for in if else endif endfor null 1e999 0. .* [*] \\u \\U && == a'.split(
    ' '
  )
]

export class RandomHcl extends SeededRandom {
  /** Creates a syntactically valid expression, whose operands and arguments mostly have the expected types. */
  createExpression(type = 'A', depth = 3): string {
    if (type === 'C') type = this.pickItem(['L', 'M'])
    if (type === 'A' || this.nextInt(25) === 0) type = this.pickItem([...'SSNBLLMA'])
    if (depth === 0 || (depth < 3 && this.nextInt(3) === 0)) return this.pickItem(LEAVES[type] ?? [])
    return this.pickItem(EXPRESSION_FORMS[type] ?? []).replace(/@([A-Z])/g, (_, innerType: string) =>
      this.createExpression(innerType, depth - 1)
    )
  }

  /** Returns `text` with up to three ranges removed, repeated or replaced. */
  mutateText(text: string): string {
    for (let edits = 1 + this.nextInt(3); edits > 0; edits--) {
      const start = this.nextInt(text.length + 1)
      const end = start + this.nextInt(4)
      const repeated = text
        .slice(start, end + this.nextInt(12))
        .repeat(this.nextInt(8) < 7 ? 2 : this.nextInt(400))
      text =
        text.slice(0, start) +
        this.pickItem(['', repeated, this.pickItem(FRAGMENTS), this.pickItem(FRAGMENTS)]) +
        text.slice(end)
    }
    return text
  }
}
