import { CircleCheck, CircleX, Copy, RotateCw, TriangleAlert } from 'lucide-react'
import type { ReactNode } from 'react'
import type { Finding } from '../../shared/doctor'
import { Button, Dialog, ErrorState, LoadingState, showError, showToast, Spacer, useCommand } from '../ui'
import styles from './doctor.module.css'

const MARKS = {
  ok: { icon: CircleCheck, label: 'Works' },
  limited: { icon: TriangleAlert, label: 'Limited' },
  broken: { icon: CircleX, label: 'Broken' },
}

function FindingRow({ finding: { name, status, detail, cure } }: { finding: Finding }): ReactNode {
  const { icon: Icon, label } = MARKS[status]
  return (
    <li className={styles.finding}>
      <Icon className={styles[status]} role="img" aria-hidden={false} aria-label={label} />
      <strong>{name}</strong>
      <div>
        <p>{detail}</p>
        {cure && <p className={styles.cure}>{cure}</p>}
      </div>
    </li>
  )
}

async function copy(text: string): Promise<void> {
  await navigator.clipboard.writeText(text)
  showToast('The diagnostics are on the clipboard.')
}

export function DoctorDialog({ onClose }: { onClose: () => void }): ReactNode {
  const { data, error, loading, reload } = useCommand('app.diagnostics', {})
  const footer = (
    <>
      <p className={styles.note}>The copy ends with the log. It holds no key, prompt or text of a file.</p>
      <Spacer />
      <Button icon={RotateCw} busy={loading && data !== undefined} disabled={!data} onClick={reload}>
        Check again
      </Button>
      <Button
        variant="primary"
        icon={Copy}
        disabled={!data}
        onClick={() => data && void copy(data.text).catch(showError)}
      >
        Copy diagnostics
      </Button>
    </>
  )
  return (
    <Dialog
      className={styles.dialog}
      title="What works on this machine"
      description={data ? `Stet ${data.version} on ${data.system}` : 'Stet tries each thing that it needs.'}
      size="lg"
      footer={footer}
      onClose={onClose}
    >
      {data ? (
        <ul aria-label="Findings">
          {data.findings.map((finding) => (
            <FindingRow key={`${finding.topic} ${finding.name}`} finding={finding} />
          ))}
        </ul>
      ) : (
        <div className={styles.waiting}>
          {error ? <ErrorState message={error} onRetry={reload} /> : <LoadingState label="Checking…" />}
        </div>
      )}
    </Dialog>
  )
}
