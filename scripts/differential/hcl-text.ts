// Builds the text of HCL files.

/** JSON is valid HCL, in which `${…}` inside a string is an interpolation. */
export const toHcl = (value: unknown): string => JSON.stringify(value)

/** The values of `attributes` are HCL expressions. An undefined or empty value omits the attribute. */
export function createBlock(
  header: string,
  attributes: Record<string, string | undefined> = {},
  body = ''
): string {
  const lines = Object.entries(attributes).map(([name, value]) => (value ? `  ${name} = ${value}\n` : ''))
  return `${header} {\n${lines.join('')}${body}}\n`
}

export const createGlobalsBlock = (name: string, value: string, ...labels: string[]): string =>
  createBlock(['globals', ...labels.map(toHcl)].join(' '), { [name]: value })

export const createInputBlock = (name: string, fromStackId: string): string =>
  createBlock(`input "${name}"`, {
    backend: '"default"',
    from_stack_id: fromStackId,
    value: 'outputs.value.value'
  })
