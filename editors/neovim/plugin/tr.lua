-- Left alone, Neovim takes .tr for nroff.
vim.filetype.add({ extension = { tr = "tr" } })

vim.api.nvim_create_autocmd("FileType", {
  pattern = "tr",
  callback = function()
    vim.bo.commentstring = "# %s"
    vim.lsp.start({ name = "tr-engine", cmd = { vim.g.tr_engine_command or "tr-engine", "lsp" }, root_dir = vim.fn.getcwd() })
  end,
})
