/** The registration and the permission rules that each MCP client needs. */
@NullMarked
package dev.sluice.bootstrap.client;

import org.jspecify.annotations.NullMarked;
