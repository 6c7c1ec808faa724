# Puts the folder of the stet command on PATH, and takes it off again.
!include LogicLib.nsh
!include WinMessages.nsh
!include WordFunc.nsh

!define STET_COMMAND_FOLDER "$INSTDIR\resources\bin"

# NSIS reads a value that is too long for it as a missing one, so it counts as missing only if the key does not list it.
!macro changePathIn root key sign
  StrCpy $2 "fits"
  ClearErrors
  ReadRegStr $0 ${root} "${key}" Path
  ${If} ${Errors}
    StrCpy $3 0
    ${Do}
      ClearErrors
      EnumRegValue $1 ${root} "${key}" $3
      ${IfThen} ${Errors} ${|} ${ExitDo} ${|}
      ${IfThen} $1 == "Path" ${|} StrCpy $2 "too long" ${|}
      IntOp $3 $3 + 1
    ${Loop}
  ${EndIf}
  StrLen $1 "$0;${STET_COMMAND_FOLDER};"
  IntOp $1 $1 + 1
  ${IfThen} $1 >= ${NSIS_MAX_STRLEN} ${|} StrCpy $2 "too long" ${|}

  ${If} $2 == "fits"
    ${WordAdd} "$0" ";" "${sign}${STET_COMMAND_FOLDER}" $0
    WriteRegExpandStr ${root} "${key}" Path "$0"
    SendMessage ${HWND_BROADCAST} ${WM_SETTINGCHANGE} 0 "STR:Environment" /TIMEOUT=1000
  ${ElseIf} "${sign}" == "+"
    MessageBox MB_OK "Your PATH is too long to change safely. For the stet command, add ${STET_COMMAND_FOLDER} to it." /SD IDOK
  ${EndIf}
!macroend

!macro changePath sign
  Push $0
  Push $1
  Push $2
  Push $3
  ${If} $installMode == "all"
    !insertmacro changePathIn HKLM "SYSTEM\CurrentControlSet\Control\Session Manager\Environment" "${sign}"
  ${Else}
    !insertmacro changePathIn HKCU "Environment" "${sign}"
  ${EndIf}
  Pop $3
  Pop $2
  Pop $1
  Pop $0
!macroend

!macro customInstall
  !insertmacro changePath "+"
!macroend

!macro customUnInstall
  !insertmacro changePath "-"
!macroend
