//go:build apps

package apps

import (
	"encoding/json"
	"flag"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var hashcatOptions = flag.String("hashcat-options", "", "more options for hashcat, such as a smaller workload")

var hashcatModes = []struct{ number, family string }{
	{"0", "MD5"}, {"100", "SHA-1"}, {"1000", "NTLM"}, {"1400", "SHA-256"}, {"1700", "SHA-512"},
	{"17400", "SHA-3"}, {"600", "BLAKE2b"}, {"6000", "RIPEMD-160"}, {"6100", "Whirlpool"}, {"6900", "GOST"},
	{"11700", "Streebog"}, {"10100", "SipHash"}, {"11500", "CRC32"}, {"25700", "MurmurHash"}, {"1450", "HMAC"},
	{"200", "MySQL323"}, {"1500", "descrypt"}, {"3000", "LM"}, {"500", "md5crypt"}, {"1800", "sha512crypt"},
	{"3200", "bcrypt"}, {"400", "phpass"}, {"10900", "PBKDF2"}, {"8900", "scrypt"}, {"22000", "WPA"},
	{"5600", "NetNTLMv2"}, {"13100", "Kerberos"}, {"9700", "Office"}, {"10400", "PDF"}, {"13600", "WinZip"},
	{"7700", "SAP"}, {"8600", "Lotus"}, {"16500", "JWT"}, {"8300", "DNSSEC"}, {"14900", "Skip32"},
	{"15400", "ChaCha20"}, {"26401", "AES"}, {"18700", "hashCode"},
}

var rc4Families = []string{"Kerberos", "Office", "PDF"}

// cracker returns a run of hashcat that passes its self-test, and then finds the password of its own example hash.
func cracker(t *testing.T, mode string) func() {
	info, _ := run(t, "hashcat", "-m", mode, "--session", mode, "--example-hashes", "--machine-readable", "--quiet")
	var examples map[string]struct {
		Hash     string `json:"example_hash"`
		Password string `json:"example_pass"`
	}
	require.NoError(t, json.Unmarshal([]byte(info), &examples), info)
	example := examples[mode]
	return func() {
		output := runKernels(t, append([]string{"hashcat", "-m", mode, "-a", "0", "-D", "1,2", "-w", "1", "--backend-ignore-cuda",
			"--session", mode, "--potfile-disable", "--quiet", "--outfile-format", "2", writeFile(t, "hash", example.Hash+"\n"),
			writeFile(t, "words", "notthisone\nnorthat\n"+example.Password+"\n")}, strings.Fields(*hashcatOptions)...)...)
		assert.Equal(t, example.Password, strings.TrimSpace(output))
	}
}

func TestHashcat(t *testing.T) {
	for _, mode := range hashcatModes {
		t.Run(mode.family, func(t *testing.T) {
			t.Parallel()
			if slices.Contains(rc4Families, mode.family) {
				if devices, _ := run(t, "clinfo", "--raw"); strings.Contains(devices, "CL_DEVICE_TYPE_GPU") {
					t.Skip("on a GPU of a platform that it does not know, hashcat 6.2.6 overruns RC4's local array")
				}
			}
			cracker(t, mode.number)()
		})
	}
}
