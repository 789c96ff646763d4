package asmfile

import "github.com/tdgen/tdgen/internal/objfile"

// VGPRFile is [objfile.VGPRFile].
var VGPRFile = objfile.VGPRFile
