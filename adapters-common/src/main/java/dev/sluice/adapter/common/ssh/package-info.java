/** Running the system's {@code ssh} to carry one connection's links, so that only this user can ride along. */
@NullMarked
package dev.sluice.adapter.common.ssh;

import org.jspecify.annotations.NullMarked;
