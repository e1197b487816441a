/** The sockets under the drivers: where they go, their TLS, how much they may deliver, and how they are cut. */
@NullMarked
package dev.sluice.adapter.sql.wire;

import org.jspecify.annotations.NullMarked;
