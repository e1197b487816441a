/** Running the MCP server as a process. */
@NullMarked
package dev.sluice.bootstrap.serve;

import org.jspecify.annotations.NullMarked;
