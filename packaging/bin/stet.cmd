@echo off
rem The command of an installed Stet: the app's own program runs the command line as Node would.
setlocal
set ELECTRON_RUN_AS_NODE=1
"%~dp0..\..\Stet.exe" "%~dp0..\app.asar\bin\stet.js" %*
exit /b %ERRORLEVEL%
