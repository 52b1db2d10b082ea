package cl

// The constants that Debian 12's headers lack, or have from an older revision of their extension.

// The error codes of cl_khr_command_buffer.
const (
	INVALID_COMMAND_BUFFER_KHR       Code = -1138
	INVALID_SYNC_POINT_WAIT_LIST_KHR Code = -1139
)

// The other constants of cl_khr_command_buffer 0.9.8.
const (
	COMMAND_BUFFER_FLAGS_KHR                             = 0x1293
	COMMAND_BUFFER_QUEUES_KHR                            = 0x1294
	COMMAND_BUFFER_NUM_QUEUES_KHR                        = 0x1295
	COMMAND_BUFFER_REFERENCE_COUNT_KHR                   = 0x1296
	COMMAND_BUFFER_STATE_KHR                             = 0x1297
	COMMAND_BUFFER_PROPERTIES_ARRAY_KHR                  = 0x1298
	COMMAND_BUFFER_CONTEXT_KHR                           = 0x1299
	DEVICE_COMMAND_BUFFER_SUPPORTED_QUEUE_PROPERTIES_KHR = 0x129A
	COMMAND_COMMAND_BUFFER_KHR                           = 0x12A8
	DEVICE_COMMAND_BUFFER_CAPABILITIES_KHR               = 0x12A9
	DEVICE_COMMAND_BUFFER_REQUIRED_QUEUE_PROPERTIES_KHR  = 0x12AA

	COMMAND_BUFFER_CAPABILITY_KERNEL_PRINTF_KHR = 1
	COMMAND_BUFFER_STATE_RECORDING_KHR          = 0
	COMMAND_BUFFER_STATE_EXECUTABLE_KHR         = 1
	// COMMAND_BUFFER_LAYERED_FLAGS are the flags that extensions on top of it define.
	COMMAND_BUFFER_LAYERED_FLAGS = 7
)

// The constants of cl_ext_buffer_device_address.
const (
	MEM_DEVICE_PRIVATE_ADDRESS_EXT   = 0x5000
	MEM_DEVICE_ADDRESS_EXT           = 0x5001
	KERNEL_EXEC_INFO_DEVICE_PTRS_EXT = 0x5002
)

// The queries of cl_khr_spirv_queries.
const (
	DEVICE_SPIRV_EXTENDED_INSTRUCTION_SETS = 0x12B9
	DEVICE_SPIRV_EXTENSIONS                = 0x12BA
	DEVICE_SPIRV_CAPABILITIES              = 0x12BB
)
