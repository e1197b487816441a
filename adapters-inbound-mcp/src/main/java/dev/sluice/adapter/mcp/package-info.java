/** The tools as MCP clients see them, over stdio, in both protocol eras. */
@NullMarked
package dev.sluice.adapter.mcp;

import org.jspecify.annotations.NullMarked;
