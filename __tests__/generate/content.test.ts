import { describe, expect, test } from '@jest/globals'
import { findAttribute } from '../../src/hcl/syntax/ast.js'
import { createGlobals, createHclBlock, generateFiles, loadGenerator } from './support.js'

const GLOBALS = createGlobals(`
  name = "shop"
  size = 2
  enabled = true
  zones = ["b", "a"]
  ports = { https = 443, http = 80 }
  users = [{ id = 1 }, { id = 2 }]
  secret = tm_file("absent.txt")`)

async function generateContent(content: string) {
  const { contents, errors } = await generateFiles({ 'a.tm': GLOBALS + createHclBlock('main.tf', content) })
  return { code: contents['/app/main.tf'], error: errors['/app/main.tf'] }
}

describe('partial evaluation', () => {
  test.each([
    ['global.size * 2 + 1', '5'],
    ['1.50', '1.5'],
    ['[1 / 0]', '[(1 / 0)]'],
    ['{ z = 1, "a" = global.zones, "b c" = null }', '{a = ["b", "a"], "b c" = null, z = 1}'],
    [
      '{ z = var.z, "a" = 1 + 1, (global.name) = 3, global.name = 4 }',
      '{z = var.z, "a" = 1 + 1, ("shop") = 3, "shop" = 4}'
    ],
    ['(global.size + 1) * -var.factor', '(2 + 1) * -var.factor'],
    ['global.enabled ? var.first : global.name', 'true ? var.first : "shop"'],
    ['lower(tm_upper(global.name))', 'lower("SHOP")'],
    ['max(global.zones...)', 'max(["b", "a"]...)'],
    ['"${global.name}:${global.size}/${var.path}"', '"shop:2/${var.path}"'],
    ['"${global.zones}"', '["b", "a"]'],
    ['"${var.name}"', '"${var.name}"'],
    ['"${global.enabled ? "a" : "b"}"', '"${true ? "a" : "b"}"'],
    ['"a%{if global.enabled}b%{endif}"', '"a${true ? "b" : ""}"'],
    ['"%{for zone in global.zones}${zone},%{endfor}"', '"b,a,"'],
    ['"$${literal} ${var.x}"', '"$${literal} ${var.x}"'],
    ['global.ports[var.scheme].x[global.size]', '{http = 80, https = 443}[var.scheme].x[2]'],
    ['var.regions[global.name].id', 'var.regions["shop"].id'],
    ['global.users[*].id', '[1, 2]'],
    ['aws_instance.web.*.id', 'aws_instance.web[*].id'],
    ['[for name, port in global.ports : name if port > 80]', '["https"]'],
    ['{ for zone in global.zones : "key" => zone }', '{key = "a"}'],
    ['[for zone in global.zones : upper(zone)]', '[for zone in ["b", "a"] : upper(zone)]'],
    ['[for item in var.items : global.size if item.on]', '[for item in var.items : 2 if item.on]'],
    ['tm_try(var.name, global.absent, 1)', '1'],
    [
      'tm_ternary(global.enabled, { id = var.id, size = global.size }, global.absent)',
      '{id = var.id, size = 2}'
    ],
    ['tm_ternary(false, var.id, "a${1 + 1}")', '"a2"'],
    ['tm_merge({ id = tm_hcl_expression("global.id") }, { a = 1 })', '{a = 1, id = global.id}'],
    ['[for zone in global.zones : tm_hcl_expression("module.${zone}")]', '[module.b, module.a]']
  ])('rewrites %s to %s', async (expression, expected) => {
    expect(await generateContent(`x = ${expression}`)).toEqual({ code: `x = ${expected}`, error: undefined })
  })

  test.each([
    ['global.absent', /global.absent is not defined/],
    ['tm_upper(var.name)', /Unknown variable "var"/],
    ['true ? 1 : global.absent', /global.absent/],
    ['tm_ternary(true, upper("a"), 1)', /Unknown function "upper"/],
    ['tm_hcl_expression("a.b").c', /unevaluated expression/],
    ['tm_try(global.secret, "fallback")', /absent.txt/]
  ])('reports %s as failed', async (expression, message) => {
    expect((await generateContent(`x = ${expression}`)).error).toMatch(message)
  })

  test('puts sorted attributes before blocks, which keep their order', async () => {
    const { code } = await generateContent('z "l" {\nb = 1\na = 2\n}\ntop = 1\nTop = 2\nnested {}')
    expect(code).toBe('Top = 2; top = 1; z l { a = 2; b = 1 }; nested {  }')
  })

  test('returns a constant template as a literal at the position of its source', async () => {
    const { generator, app } = await loadGenerator({
      'a.tm': createHclBlock('main.tf', 'source = "${terramate.stack.path.to_root}/modules/vpc"')
    })
    const { expression } = findAttribute(generator.listFiles(app)[0].body!, 'source')!
    expect(expression).toMatchObject({ kind: 'literal', value: '../modules/vpc', source: { path: '/a.tm' } })
  })

  test('keeps the evaluable parts of a failed file', async () => {
    const { code, error } = await generateContent(
      'module "m" {\nsource = "../${global.name}"\nvalues = [global.secret, file("../${global.name}.json")]\n}'
    )
    expect(code).toBe('module m { source = "../shop"; values = [global.secret, file("../shop.json")] }')
    expect(error).toMatch(/absent.txt/)
  })
})

describe('tm_dynamic', () => {
  const generateDynamic = (settings: string) => generateContent(`tm_dynamic "rule" {\n${settings}\n}`)

  test.each([
    [
      'for_each = global.zones\ncontent {\nid = "${rule.key}${rule.value}"\n}',
      'rule { id = "0b" }; rule { id = "1a" }'
    ],
    [
      'for_each = global.ports\niterator = port\nlabels = [port.key]\ncontent {}',
      'rule http {  }; rule https {  }'
    ],
    ['attributes = global.ports\ncontent {\na = 1\n}', 'rule { http = 80; https = 443; a = 1 }'],
    ['attributes = { z = var.z, a = 1 + 1, z = var.last }', 'rule { z = var.last; a = 2 }'],
    ['condition = false\nfor_each = global.absent\ncontent {}', ''],
    [
      'for_each = [global.zones]\ncontent {\ntm_dynamic "zone" {\nfor_each = tm_toset(rule.value)\nattributes = { id = zone.key }\n}\n}',
      'rule { zone { id = "a" }; zone { id = "b" } }'
    ]
  ])('expands %j', async (settings, expected) => {
    expect(await generateDynamic(settings)).toEqual({ code: expected, error: undefined })
  })

  test.each([
    ['labels = ["a"]', /expected a content block or attributes/],
    ['attributes = { a = 1 }\ncontent {\na = 2\n}', /"a" is set in both/],
    ['attributes = { "a b" = 1 }', /expected an identifier/],
    ['attributes = tm_hcl_expression("{ a = 1 }")', /expected an object or a map/],
    ['for_each = null\ncontent {}', /Cannot iterate over null/]
  ])('reports %j as failed', async (settings, message) => {
    expect((await generateDynamic(settings)).error).toMatch(message)
  })

  test('generates one block if for_each cannot be evaluated', async () => {
    const { code, error } = await generateDynamic(
      'for_each = global.secret\nlabels = [rule.key]\nattributes = { source = "../${global.name}", size = tm_abs(rule.value) }'
    )
    expect(code).toMatch(/^rule \w+ \{ source = "..\/shop"; size = tm_abs\(rule.value\) \}$/)
    expect(error).toMatch(/absent.txt/)
  })
})
