import './styles/base.css'

// Each import becomes a file that is run in a task of its own. Run as one, they would hold up the window for long.
void import('react-dom/client')
void import('react-markdown')
void import('remark-gfm')
void import('../shared/provider-settings')
void import('./ui')
void import('./start')
