import type { Loss } from '../../model/records.js'
import type { Partition } from '../../store/partition.js'
import { requireLoss } from './select/selection.js'

export function answerLoss(
  { records }: Partition,
  id: string,
  answer: NonNullable<Loss['answer']>,
): Promise<void> {
  return records.edit((next) => {
    const loss = requireLoss(next, id)
    if (loss.answer !== 'dismissed') loss.answer = answer
  })
}
