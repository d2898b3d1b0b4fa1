/** `Object.assign`, with the changes checked against the target's type. */
export function amend<Target extends object>(target: Target, changes: Partial<NoInfer<Target>>): Target {
  return Object.assign(target, changes)
}
