package cl

// commandNames follows the numbers of the command types, from COMMAND_NDRANGE_KERNEL on.
var commandNames = [...]string{
	"NDRangeKernel", "Task", "NativeKernel", "ReadBuffer", "WriteBuffer", "CopyBuffer", "ReadImage", "WriteImage", "CopyImage",
	"CopyImageToBuffer", "CopyBufferToImage", "MapBuffer", "MapImage", "UnmapMemObject", "Marker", "AcquireGLObjects", "ReleaseGLObjects",
	"ReadBufferRect", "WriteBufferRect", "CopyBufferRect", "", "Barrier", "MigrateMemObjects", "FillBuffer", "FillImage",
	"SVMFree", "SVMMemcpy", "SVMMemFill", "SVMMap", "SVMUnmap", "SVMMigrateMem",
}

// CommandName is the entry point that enqueues a type of command.
func CommandName(command uint32) string {
	if command == COMMAND_COMMAND_BUFFER_KHR {
		return "clEnqueueCommandBufferKHR"
	}
	return "clEnqueue" + commandNames[command-COMMAND_NDRANGE_KERNEL]
}
