# Packages, and builds for the architecture that is not this machine's.

ARCHITECTURES ?= amd64 arm64
nfpm_version := v2.43.0
version := $(shell sed -n 's/^const Version = "\(.*\)"/\1/p' icd/about/about.go)
native := $(subst x86_64,amd64,$(subst aarch64,arm64,$(shell uname -m)))
processor = $(subst amd64,x86_64,$(subst arm64,aarch64,$1))

.PHONY: package test-arm64

# $(call make_for,ARCHITECTURE) is make for that architecture.
make_for = $(MAKE) --no-print-directory $(if $(filter $1,$(native)),,$(call cross_settings,$1,$(call processor,$1)-linux-gnu))
cross_settings = BUILD=$(out)/$1 GOARCH=$1 CGO_ENABLED=1 CC=$2-gcc CXX=$2-g++ STRIP=$2-strip \
	CGO_LDFLAGS=-L$(out)/$1/tools/usr/lib/$2

$(out)/%/tools:
	tools/install-packages g++-$(subst _,-,$(call processor,$*))-linux-gnu
	tools/fetch-foreign $* $@ spirv-tools

nfpm := $(out)/nfpm-$(nfpm_version)/nfpm
$(nfpm):
	GOBIN=$(@D) go install github.com/goreleaser/nfpm/v2/cmd/nfpm@$(nfpm_version)

package: $(ARCHITECTURES:%=package-%)
$(patsubst %,package-%,$(filter-out $(native),$(ARCHITECTURES))): package-%: | $(out)/%/tools

# The tarball holds no folders, so that unpacking it in / changes none that exists.
$(ARCHITECTURES:%=package-%): package-%: $(nfpm)
	rm -rf $(out)/staged-$* && mkdir -p $(out)/packages
	$(call make_for,$*) install DESTDIR=$(out)/staged-$*/deb PREFIX=/usr VENDORS=/etc/OpenCL/vendors
	cd $(out)/staged-$*/deb && ARCHITECTURE=$* VERSION=$(version) $(nfpm) package -f $(CURDIR)/tools/nfpm.yaml -p deb -t $(out)/packages
	$(call make_for,$*) install DESTDIR=$(out)/staged-$*/tar PREFIX=/usr/local VENDORS=/etc/OpenCL/vendors
	cd $(out)/staged-$*/tar && tar --owner=0 --group=0 -czf $(out)/packages/clinker_$(version)_$*.tar.gz $$(find * ! -type d | sort)

$(out)/arm64/system:
	tools/install-packages qemu-user
	tools/fetch-foreign arm64 $@ mesa-vulkan-drivers libvulkan1 ocl-icd-libopencl1

test-arm64: | $(out)/arm64/tools $(out)/arm64/system
	$(call make_for,arm64) driver
	tools/run-emulated-tests $(out)/arm64
