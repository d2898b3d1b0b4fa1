// The build puts this in place of the SDK's own, which loads Ajv in order to check what a user has filled into a form.
// retrace asks for none, and Ajv would be a third of the bundle.
export const { process } = globalThis

export class DefaultJsonSchemaValidator {
  getValidator(): never {
    throw new Error('retrace mcp checks no JSON Schema.')
  }
}
