import fs from 'node:fs'
import { fileURLToPath } from 'node:url'

export const PROGRAMS = ['terraform', 'tofu']

export const getFixturePath = (name: string, program = 'tofu') =>
  fileURLToPath(new URL(`../../fixtures/plans/${program}/${name}`, import.meta.url))

/** Real output, written by scripts/make-plans.ts. Every secret in it starts with `s3cret`. */
export const readFixture = (name: string, program = 'tofu') =>
  fs.readFileSync(getFixturePath(name, program), 'utf8')
