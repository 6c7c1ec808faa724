import './core'
